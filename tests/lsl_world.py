"""A small LSL interpreter and a linkset for its scripts to work on. It shares no code with the add-on.

It knows only what exported scripts use, and is strict: an undeclared name, a value of the wrong type or
a malformed parameter list is an AssertionError.
"""

import operator
import re
from collections import deque
from types import SimpleNamespace

TOKEN = re.compile(
    r'\s+|//[^\n]*|("(?:[^"\\\n]|\\["\\n])*"|\d+\.\d*(?:e[-+]\d+)?|\d+|[A-Za-z_]\w*|[=!+]=|\+\+|&&|[-+*/<>()\[\]{},;=!|&])'
)
EMPTY = {"integer": 0, "float": 0.0, "string": "", "key": "", "list": [], "vector": (0.0, 0.0, 0.0)}
OPERATORS = [
    {"&&": lambda a, b: int(bool(a and b))},
    {"|": operator.or_},
    {"&": operator.and_},
    {"==": lambda a, b: int(a == b), "!=": lambda a, b: int(a != b)},
    {"<": lambda a, b: int(a < b), ">": lambda a, b: int(a > b)},
    {"+": lambda a, b: tuple(map(operator.add, a, b)) if type(a) is tuple else a + b, "-": operator.sub},
    {"*": operator.mul, "/": lambda vector, b: tuple(a / b for a in vector)},
]
BUMPS = "NONE BRIGHT DARK WOOD BARK BRICKS CHECKER CONCRETE TILE STONE DISKS GRAVEL BLOBS SIDING LARGETILE"
BLANK = "5748decc-f629-461c-9a36-a35a221fe21f"


def numbered(prefix, names, first=0, step=1):
    return {prefix + name: first + step * index for index, name in enumerate(names.split())}


CONSTANTS = {
    **numbered("PRIM_", "MATERIAL PHYSICS TEMP_ON_REZ PHANTOM POSITION SIZE ROTATION TYPE", 2),
    **numbered("PRIM_", "TEXTURE COLOR BUMP_SHINY FULLBRIGHT FLEXIBLE TEXGEN POINT_LIGHT", 17),
    **numbered("PRIM_", "GLOW TEXT NAME DESC ROT_LOCAL", 25),
    **numbered("PRIM_", "OMEGA POS_LOCAL LINK_TARGET SLICE SPECULAR NORMAL ALPHA_MODE", 32),
    **numbered(
        "PRIM_", "GLTF_NORMAL GLTF_EMISSIVE GLTF_METALLIC_ROUGHNESS GLTF_BASE_COLOR RENDER_MATERIAL", 45
    ),
    **numbered("PRIM_ALPHA_MODE_", "NONE BLEND MASK EMISSIVE"),
    **{"ANIM_ON": 1, "LOOP": 2, "REVERSE": 4, "PING_PONG": 8, "SMOOTH": 16, "ROTATE": 32, "SCALE": 64},
    **{"PRIM_PROJECTOR": 42, "INVENTORY_MATERIAL": 57, "NULL_KEY": "00000000-0000-0000-0000-000000000000"},
    **numbered("PRIM_PHYSICS_SHAPE_", "PRIM NONE CONVEX"),
    **{"PRIM_PHYSICS_SHAPE_TYPE": 30, "INVENTORY_NONE": -1},
    **numbered("PRIM_TYPE_", "BOX CYLINDER PRISM SPHERE TORUS TUBE RING SCULPT"),
    **numbered("PRIM_HOLE_", "DEFAULT CIRCLE SQUARE TRIANGLE", step=16),
    **numbered("PRIM_SCULPT_TYPE_", "SPHERE TORUS PLANE CYLINDER", 1),
    **numbered("PRIM_SCULPT_FLAG_", "INVERT MIRROR", 64, 64),
    **numbered("PRIM_TEXGEN_", "DEFAULT PLANAR"),
    **numbered("PRIM_SHINY_", "NONE LOW MEDIUM HIGH"),
    **numbered("PRIM_BUMP_", BUMPS + " STUCCO SUCTION WEAVE"),
    **{"FALSE": 0, "TRUE": 1, "ALL_SIDES": -1, "LINK_THIS": -4, "PERMISSION_CHANGE_LINKS": 128},
    **{"INVENTORY_TEXTURE": 0, "INVENTORY_OBJECT": 6, "CHANGED_INVENTORY": 1, "CHANGED_LINK": 32},
    **{"ZERO_VECTOR": (0.0, 0.0, 0.0), "ZERO_ROTATION": (0.0, 0.0, 0.0, 1.0), "TEXTURE_BLANK": BLANK},
    **{"PRIM_SIT_TARGET": 41, "STATUS_PHYSICS": 1},
    **numbered(
        "PSYS_PART_", "FLAGS START_COLOR START_ALPHA END_COLOR END_ALPHA START_SCALE END_SCALE MAX_AGE"
    ),
    **numbered("PSYS_SRC_", "ACCEL PATTERN INNERANGLE OUTERANGLE TEXTURE BURST_RATE", 8),
    **numbered("PSYS_SRC_BURST_", "PART_COUNT RADIUS SPEED_MIN SPEED_MAX", 15),
    **numbered("PSYS_SRC_", "MAX_AGE TARGET_KEY OMEGA ANGLE_BEGIN ANGLE_END", 19),
    **numbered("PSYS_PART_", "BLEND_FUNC_SOURCE BLEND_FUNC_DEST START_GLOW END_GLOW", 24),
    "TEXTURE_PLYWOOD": "89556747-24cb-43ed-920b-47caed15465f",
    "TEXTURE_TRANSPARENT": "8dcd4a48-2d37-4909-9f78-f7a9eb4ef903",
}
PRIM_RULES = {7: "size v", 8: "rotation r", 21: "flexible iiffffv", 23: "light ivfff", 27: "name s"}
PRIM_RULES |= {28: "description s", 29: "rotation r", 33: "position v", 35: "slice v"}
PRIM_RULES |= {26: "text svf", 32: "omega vff", 42: "projector sfff", 5: "phantom i", 30: "physics_shape i"}
PRIM_RULES |= {2: "material i", 41: "sit_target ivr"}
PARTICLE_KINDS = "ivfvfvvfviffsf-iffffsvffiiff"  # by rule
FACE_RULES = {17: "texture svvf", 18: "color vf", 19: "bump_shiny ii", 20: "fullbright i", 22: "texgen i"}
FACE_RULES |= {25: "glow f", 36: "specular svvfvii", 37: "normal svvf", 38: "alpha_mode ii", 49: "material s"}
FACE_RULES |= {
    45: "gltf_normal svvf",
    46: "gltf_emissive svvfs",
    47: "gltf_metal svvfss",
    48: "gltf_base svvfsssss",
}
TYPE_LAYOUTS = ["iivfvvv"] * 3 + ["iivfvv"] + ["iivfvvvvvfff"] * 3 + ["isi"]


class Return(Exception):
    pass


def kind_of(value):
    return (
        "vr"[len(value) - 3]
        if type(value) is tuple
        else {int: "i", float: "f", str: "s", list: "l"}[type(value)]
    )


class Script:
    """Compiles to closures that take the local variables."""

    def __init__(self, name, source, world):
        self.name, self.world, self.may_link = name, world, False
        matches = list(TOKEN.finditer(source))
        assert "".join(match[0] for match in matches) == source, "a character that LSL does not allow"
        self.tokens = deque(match[1] for match in matches if match[1])
        self.globals, self.functions, self.events, self.scope = {}, {}, {}, set()
        self.values_in_lists = []
        while not self.take("default"):
            if self.tokens[0] in EMPTY and self.tokens[2] != "(":
                self.statement()(self.globals)
            else:
                self.function(self.functions)
        self.expect("{")
        while not self.take("}"):
            self.function(self.events)
        assert not self.tokens

    def take(self, *texts):
        return self.tokens.popleft() if self.tokens[0] in texts else None

    def expect(self, text):
        assert self.take(text), f"{text} expected before {list(self.tokens)[:5]}"

    def several(self, closing, read):
        items = []
        while not self.take(closing):
            if items:
                self.expect(",")
            items.append(read())
        return items

    def function(self, table):
        self.take(*EMPTY)
        name = self.tokens.popleft()
        self.expect("(")
        names = self.several(")", lambda: self.take(*EMPTY) and self.tokens.popleft())
        self.scope = set(names)
        body = self.statement()
        self.scope = set()

        def call(*arguments):
            try:
                body(dict(zip(names, arguments, strict=True)))
            except Return as done:
                return done.args[0]

        table[name] = call

    def statement(self):
        if self.take("{"):
            body = []
            while not self.take("}"):
                body.append(self.statement())
            return lambda local: [step(local) for step in body]
        if self.take("if"):
            test, then = self.operand(), self.statement()
            otherwise = self.statement() if self.take("else") else lambda local: None
            return lambda local: then(local) if test(local) else otherwise(local)
        if self.take("for"):
            self.expect("(")
            start, test, step = self.statement(), self.statement(), self.expression()
            self.expect(")")
            return self.repeated(start, test, step, self.statement())
        if self.take("return"):
            value = self.statement() if not self.take(";") else lambda local: None

            def leave(local):
                raise Return(value(local))

            return leave
        if kind := self.take(*EMPTY):
            name = self.tokens.popleft()
            value = self.expression() if self.take("=") else lambda local: EMPTY[kind]
            self.expect(";")
            assert name not in CONSTANTS and name not in EMPTY
            self.scope.add(name)
            return lambda local: self.store(local, name, value(local), EMPTY[kind])
        value = self.expression()
        self.expect(";")
        return value

    def repeated(self, start, test, step, body):
        def run(local):
            start(local)
            while test(local):
                body(local)
                step(local)

        return run

    def store(self, table, name, value, like):
        assert kind_of(value) == kind_of(like), name
        table[name] = value

    def assignment(self, name, value, adding):
        assert name in self.scope or name in self.globals, name

        def run(local):
            table = local if name in local else self.globals
            self.store(
                table,
                name,
                OPERATORS[-2]["+"](table[name], value(local)) if adding else value(local),
                table[name],
            )

        return run

    def expression(self, level=0):
        if level == 0 and self.tokens[1] in ("=", "+="):
            name, mark = self.tokens.popleft(), self.tokens.popleft()
            return self.assignment(name, self.expression(), mark == "+=")
        if level == len(OPERATORS):
            return self.operand()
        left = self.expression(level + 1)
        while mark := self.take(*OPERATORS[level]):
            left = self.applied(OPERATORS[level][mark], [left, self.expression(level + 1)])
        return left

    def applied(self, function, arguments):
        return lambda local: function(*(argument(local) for argument in arguments))

    def operand(self):
        token = self.tokens.popleft()
        if token == "++":
            return self.assignment(self.tokens.popleft(), lambda local: 1, adding=True)
        if token in ("-", "!"):
            return self.applied(operator.neg if token == "-" else lambda a: int(not a), [self.operand()])
        if token == "(":
            is_cast = self.take("string")
            inner = None if is_cast else self.expression()
            self.expect(")")
            return inner or self.applied(str, [self.operand()])
        if token == "<":
            parts = self.several(">", self.operand)
            assert len(parts) in (3, 4)
            return self.applied(lambda *values: tuple(map(float, values)), parts)
        if token == "[":
            items = self.several("]", self.expression)
            self.values_in_lists += items
            return self.applied(lambda *values: list(values), items)
        if token[0] == '"':
            return lambda local: re.sub(r"\\(.)", lambda match: match[1].replace("n", "\n"), token[1:-1])
        if token[0].isdigit():
            return lambda local: int(token) if token.isdigit() else float(token)
        if self.take("("):
            built_in = token not in self.functions and getattr(self.world, token)
            function = self.functions.get(token) or (lambda *values: built_in(self, *values))
            return self.applied(function, self.several(")", self.expression))
        assert token in self.scope or token in self.globals or token in CONSTANTS, token
        return lambda local: next(
            table[token] for table in (local, self.globals, CONSTANTS) if token in table
        )


class World:
    """One object. Its prims are namespaces of the values last given to each rule."""

    def __init__(self, prims=1):
        self.prims = [self.new_prim() for _ in range(prims)]
        self.inventory, self.scripts, self.said, self.queue = {}, [], [], deque()
        self.position, self.can_link = (128.0, 128.0, 25.0), True

    def new_prim(self):
        return SimpleNamespace(type=None, faces=[{} for _ in range(9)])

    def drop(self, name, kind):
        self.inventory[name] = CONSTANTS[kind]
        self.changed("CHANGED_INVENTORY")
        self.settle()

    def drop_script(self, source):
        self.changed("CHANGED_INVENTORY")
        script = Script(f"Script {id(source)}", source, self)
        self.scripts.append(script)
        self.queue.append((script, "state_entry", ()))
        self.settle()
        return script

    def drop_folder(self, path):
        """Do as the instructions say, for the script `path` and the files beside it."""
        self.drop("Object", "INVENTORY_OBJECT")
        files = sorted(path.parent.iterdir(), reverse=True)
        for file in sorted(files, key=lambda file: b"INVENTORY_MATERIAL" in file.read_bytes()):
            if file.suffix == ".lsl":
                self.drop_script(file.read_text(encoding="utf-8"))
            elif file.suffix != ".txt":
                self.drop(file.stem, "INVENTORY_MATERIAL" if file.suffix == ".glb" else "INVENTORY_TEXTURE")
        assert not self.scripts, self.said
        return self

    def changed(self, what):
        self.queue += [(script, "changed", (CONSTANTS[what],)) for script in self.scripts]

    def settle(self):
        for _ in range(100_000):
            if not self.queue:
                return
            script, event, arguments = self.queue.popleft()
            if event in script.events and script in self.scripts:
                script.events[event](*arguments)
        raise AssertionError("the scripts never come to rest")

    def llSetLinkPrimitiveParamsFast(self, script, link, values):
        assert link == -4 or 1 <= link <= len(self.prims) > 1
        prim = self.prims[max(link, 1) - 1]
        while values:
            rule, *values = values
            if rule in FACE_RULES:
                face, *values = values
                assert type(face) is int and -1 <= face < 9 and prim.type, "faces follow the type"
            name, kinds = (
                ("type", TYPE_LAYOUTS[values[0]]) if rule == 9 else (PRIM_RULES | FACE_RULES)[rule].split()
            )
            given, values = values[: len(kinds)], values[len(kinds) :]
            assert "".join(map(kind_of, given)) == kinds, (name, given)
            if name in ("texture", "normal", "specular", "projector") or kinds == "isi":
                picture = given[kinds.index("s")]
                assert self.inventory.get(picture) == 0 or re.fullmatch(r"[0-9a-f-]{36}", picture), picture
            assert rule not in (8, 33) or (rule == 8) == (prim is self.prims[0]), "roots turn, children move"
            if rule in FACE_RULES:
                for settings in prim.faces if face == -1 else [prim.faces[face]]:
                    settings[name] = given
            else:
                setattr(prim, name, given[0] if len(given) == 1 else given)
            if rule == 9:
                prim.slice = (0.0, 1.0, 0.0)

    def llSetLinkTextureAnim(self, script, link, *values):
        assert "".join(map(kind_of, values)) == "iiiifff"
        self.prims[max(link, 1) - 1].animation = values

    def llLinkParticleSystem(self, script, link, values):
        given = dict(zip(values[::2], values[1::2], strict=True))
        assert all(kind_of(value) == PARTICLE_KINDS[rule] for rule, value in given.items())
        self.prims[max(link, 1) - 1].particles = given

    def llSetLinkCamera(self, script, link, eye, focus):
        self.prims[max(link, 1) - 1].camera = eye, focus

    def llSetClickAction(self, script, action):
        self.prims[0].click_action = action

    def llSetSitText(self, script, text):
        self.prims[0].sit_text = text

    def llSetTouchText(self, script, text):
        self.prims[0].touch_text = text

    def llSetStatus(self, script, status, is_on):
        assert status == 1 and all(prim.type for prim in self.prims), "a physical prim takes no new shape"
        self.prims[0].physical = is_on

    def llGetInventoryKey(self, script, name):
        assert name in self.inventory
        return f"key of {name}"

    def llGetLinkKey(self, script, link):
        return f"key of link {link}"

    def llSetRenderMaterial(self, script, name, face):
        assert self.inventory.get(name) == 57 or re.fullmatch(r"[0-9a-f-]{36}", name), name
        self.llSetLinkPrimitiveParamsFast(script, -4, [49, face, name])

    def llRequestPermissions(self, script, owner, wanted):
        script.may_link = wanted == 128
        self.queue.append((script, "run_time_permissions", (wanted,)))

    def llRezObject(self, script, name, position, velocity, rotation, parameter):
        assert self.inventory[name] == 6
        self.queue.append((script, "object_rez", ("new",)))

    def llCreateLink(self, script, key, as_root):
        assert script.may_link and key == "new" and as_root
        if self.can_link:
            self.prims.insert(1, self.new_prim())  # the newest child is link 2
            self.changed("CHANGED_LINK")

    def llRemoveInventory(self, script, name):
        assert name == script.name
        self.scripts.remove(script)
        self.changed("CHANGED_INVENTORY")

    def llGetInventoryName(self, script, kind, index):
        return [*(name for name, found in self.inventory.items() if found == kind), ""][index]

    def llGetInventoryType(self, script, name):
        return self.inventory.get(name, -1)

    def llSetRegionPos(self, script, position):
        self.position = position
        return 1

    def llGetPos(self, script):
        return self.position

    def llGetNumberOfPrims(self, script):
        return len(self.prims)

    def llGetScriptName(self, script):
        return script.name

    def llGetOwner(self, script):
        return "owner"

    def llGetListLength(self, script, values):
        return len(values)

    def llList2String(self, script, values, index):
        return values[index]

    def llOwnerSay(self, script, text):
        assert len(text.encode()) <= 1024
        self.said.append(text)
