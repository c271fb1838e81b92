// Starts `kf lsp` for .kfs files.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {string} command */
async function askForPath(command) {
  const message = `Cannot run "${command}". Install kf, or give its place in the setting kf.path.`;
  if (await window.showErrorMessage(message, "Open the setting")) {
    await commands.executeCommand("workbench.action.openSettings", "kf.path");
  }
}

async function stop() {
  const running = client;
  client = undefined;
  await running?.stop();
}

async function start() {
  const command = workspace.getConfiguration("kf").get("path");
  // An editor's PATH often differs from a shell's, and the client would say only that it cannot connect.
  try {
    await promisify(execFile)(command, ["--version"]);
  } catch {
    void askForPath(command);
    return;
  }

  const server = { command, args: ["lsp"] };
  const options = { documentSelector: [{ scheme: "file", language: "kf" }] };
  client = new LanguageClient("kf", "kf", server, options);
  await client.start();
}

/** @param {import("vscode").ConfigurationChangeEvent} change */
async function restartIfPathChanged(change) {
  if (change.affectsConfiguration("kf.path")) {
    await stop();
    await start();
  }
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(workspace.onDidChangeConfiguration(restartIfPathChanged));
  return start();
};

exports.deactivate = stop;
