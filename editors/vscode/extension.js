// Starts `kf lsp` for .kfs files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("kf").get("path"), args: ["lsp"] };
  client = new LanguageClient("kf", "kf", server, { documentSelector: [{ scheme: "file", language: "kf" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
