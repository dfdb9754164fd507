// A language server that offers nothing. See official.ts.

import { createMessageConnection } from "vscode-jsonrpc/node";

const connection = createMessageConnection(process.stdin, process.stdout);
connection.onRequest("initialize", () => ({ capabilities: {} }));
connection.onRequest("shutdown", () => null);
connection.onNotification("exit", () => process.exit(0));
connection.listen();
