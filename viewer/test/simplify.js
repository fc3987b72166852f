// The benchmark's baseline. Reads {positions, indices} from the first file, and writes to the second what
// meshoptimizer makes of them in each of its ways, at ever fewer triangles.
import { readFileSync, writeFileSync } from 'node:fs';
import { MeshoptSimplifier as simplifier } from 'meshoptimizer';

await simplifier.ready;
const mesh = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const positions = new Float32Array(mesh.positions);
const indices = new Uint32Array(mesh.indices);
const ways = [
  (count) => simplifier.simplify(indices, positions, 3, count, 1),
  (count) => simplifier.simplify(indices, positions, 3, count, 1, ['Permissive']),
  (count) => simplifier.simplify(indices, positions, 3, count, 1, ['Permissive', 'Prune']),
  (count) => simplifier.simplifySloppy(indices, positions, 3, null, count, 1),
];
const results = ways.map((way) => mesh.targets.map((triangles) => [...way(3 * triangles)[0]]));
writeFileSync(process.argv[3], JSON.stringify(results));
