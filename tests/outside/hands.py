"""A user's mouse and keys in Blender's window. Each method is a generator, for `yield from`."""

TICK = 0.03
_ROW = 19  # pixels, a little less than a button is high
_KEYS = dict(
    zip(
        "0123456789.-",
        ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "PERIOD", "MINUS"],
        strict=True,
    )
)


class Hands:
    def __init__(self, window):
        self.window, self.at, self.known = window, (0, 0), {}

    def move(self, x, y):
        self.at = int(x), int(y)
        for shift in 1, 0:  # a button wakes only when the pointer moves on it
            self.window.window.event_simulate("MOUSEMOVE", "NOTHING", x=self.at[0] + shift, y=self.at[1])
        yield TICK

    def press(self, key, **held):
        for value in "PRESS", "RELEASE":
            self.window.window.event_simulate(key, value, x=self.at[0], y=self.at[1], **held)
            yield TICK
        yield TICK

    def type(self, text):
        """A tab goes to the next field, and a line's end confirms."""
        for letter in text:
            key = {"\t": "TAB", "\n": "RET", " ": "SPACE"}.get(letter) or _KEYS.get(letter, letter.upper())
            typed = {"unicode": letter} if letter.isprintable() else {}
            self.window.window.event_simulate(key, "PRESS", x=self.at[0], y=self.at[1], **typed)
            self.window.window.event_simulate(key, "RELEASE", x=self.at[0], y=self.at[1])
            if not letter.isdecimal():
                yield TICK
        yield TICK

    def point_at(self, place):
        """A place in the world."""
        from bpy_extras.view3d_utils import location_3d_to_region_2d

        view = self.window.region()
        x, y = location_3d_to_region_2d(view, self.window.area().spaces.active.region_3d, place)
        yield from self.move(view.x + x, view.y + y)

    def click(self, place, **held):
        yield from self.point_at(place)
        yield from self.press("LEFTMOUSE", **held)

    def keys(self, text):
        """Over the 3D view, such as "gx2\\n"."""
        view = self.window.region()
        yield from self.move(view.x + view.width // 3, view.y + view.height // 2)
        yield from self.type(text)

    def under_pointer(self):
        """The property's name with its index. Blender does not tell which operator a button has."""
        import bpy

        window = self.window
        with bpy.context.temp_override(window=window.window, area=window.area(), region=window.region("UI")):
            if held := bpy.context.property:
                return held[1].rpartition(".")[2] + f"[{held[2]}]" * (held[2] >= 0)
            return ""

    def find(self, name, across=0.6):
        """Point at a button of the sidebar, which is never scrolled. `across` is a share of its width."""
        bar = self.window.region("UI")
        x, top = bar.x + across * (bar.width - 25), bar.y + bar.height
        near = self.known.get(name.partition("[")[0], self.at[1])
        for y in sorted(range(top - 30, bar.y, -_ROW), key=lambda y: abs(y - near)):
            yield from self.move(x, y)
            if (found := self.under_pointer()) == name:
                self.known[name.partition("[")[0]] = y
                return
            self.known.setdefault(found.partition("[")[0], y)
        raise AssertionError(f"{name} cannot be seen without scrolling, among {list(self.known)}")

    def push(self, name, across=0.6):
        yield from self.find(name, across)
        yield from self.press("LEFTMOUSE")

    def push_near(self, upper, lower, across, pixels_up):
        """A button that has no name of its own, from the line between two rows that have."""
        yield from self.find(lower)
        start = self.at[1]
        while self.under_pointer() != upper:
            assert self.at[1] < start + 2 * _ROW, f"{upper} is not above {lower}"
            yield from self.move(self.at[0], self.at[1] + 4)
        bar = self.window.region("UI")
        yield from self.move(bar.x + across * (bar.width - 25), self.at[1] - 3 + pixels_up)
        yield from self.press("LEFTMOUSE")

    def fill(self, name, text, across=0.6):
        yield from self.push(name, across)
        yield from self.type(f"{text}\n")

    def add(self, row, column, key):
        """From the Add panel's four menus, by an entry's own key."""
        bar = self.window.region("UI")
        yield from self.move(
            bar.x + (0.25 + 0.5 * column) * (bar.width - 25), bar.y + bar.height - 48 - 21 * row
        )
        yield from self.press("LEFTMOUSE")
        yield 0.2
        yield from self.press(key)
        yield 0.2
