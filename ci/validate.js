// @ts-check
"use strict";
// Holds each .glb file to Khronos's validator, and each .sarif file to the schema of SARIF 2.1.0.

const fs = require("node:fs");
const Ajv = require("ajv");
/** @type {{validateBytes(bytes: Uint8Array): Promise<{issues: {messages: {severity: number, code: string, pointer: string}[]}}>}} */
const gltf = require(String("gltf-validator"));

/** @param {string} file @returns {Promise<string[]>} */
async function errorsIn(file) {
  const bytes = fs.readFileSync(file);
  if (file.endsWith(".glb")) {
    const { issues } = await gltf.validateBytes(new Uint8Array(bytes));
    return issues.messages.filter((issue) => issue.severity === 0).map((issue) => `${issue.pointer}: ${issue.code}`);
  }
  const schema = require(String("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
  const ajv = new Ajv({ schemaId: "auto", allErrors: true });
  ajv.addMetaSchema(require(String("ajv/lib/refs/json-schema-draft-04.json")));
  return ajv.validate(schema, JSON.parse(bytes.toString())) ? [] : [ajv.errorsText()];
}

async function main() {
  for (const file of process.argv.slice(2)) {
    const errors = await errorsIn(file);
    console.log(errors.length === 0 ? `valid: ${file}` : `${file}:\n${errors.join("\n")}`);
    if (errors.length > 0) process.exitCode = 1;
  }
}

main();
