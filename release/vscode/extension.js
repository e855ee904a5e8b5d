// Starts `agentui lsp`. All that the editor shows comes from there.

const { accessSync, constants } = require("node:fs");
const { delimiter, isAbsolute, join } = require("node:path");
const { window } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * Returns the agentui on PATH. A relative entry is passed over, since it would lead into the opened folder.
 * @returns {string | undefined}
 */
function findCommand() {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, "agentui")).find(isProgram);
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** @returns {Promise<void>} */
exports.activate = async () => {
  const command = findCommand();
  if (!command) return void window.showErrorMessage("agentui is not on PATH. Install it, and restart VS Code.");
  // Helm's templates and a chart's values have the language "helm" where an extension for Kubernetes is installed.
  const documentSelector = ["yaml", "json", "helm"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("agentui", "AgentUI", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
