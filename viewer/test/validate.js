// Print, as JSON, the errors that the Khronos validator finds in each file named on the command line.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import validator from "gltf-validator";

async function errorsIn(path) {
  const read = async (file) => new Uint8Array(await readFile(file));
  try {
    const report = await validator.validateBytes(await read(path), {
      maxIssues: 0, // no limit, so that warnings cannot crowd out an error
      externalResourceFunction: (uri) => read(resolve(dirname(path), decodeURIComponent(uri))),
    });
    return report.issues.messages
      .filter(({ severity }) => severity === 0)
      .map(({ code, pointer = "", message }) => `${code} ${pointer}: ${message}`);
  } catch (error) {
    return [String(error)];
  }
}

const errors = {};
for (const path of process.argv.slice(2)) errors[path] = await errorsIn(path);
console.log(JSON.stringify(errors));
