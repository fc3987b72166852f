import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Group } from "three";
import { Parts } from "../../parts.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("tsc accepts the types, which have exactly the module's members", async () => {
  const members = [...Object.getOwnPropertyNames(Parts.prototype), ...Object.keys(new Parts(new Group()))];
  const entries = members.filter((name) => name !== "constructor").map((name) => `${name}: true`);
  const folder = await mkdtemp(here("../../node_modules/.types-"));
  const list = `import type { Parts } from "../../parts.js"; export const all: Record<keyof Parts, true> = { ${entries} };`;
  await writeFile(join(folder, "members.mts"), list);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "esnext"];
  const files = [here("types.ts"), join(folder, "members.mts")];
  const done = spawnSync(process.execPath, [here("../../node_modules/typescript/bin/tsc"), ...options, ...files]);
  await rm(folder, { recursive: true });
  assert.equal(done.status, 0, `${done.stdout}${done.stderr}`);
});
