// JSON-RPC over a pair of streams, framed as the Language Server Protocol says.
"use strict";

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

class Connection {
  #output;
  #handlers;
  #waiting = new Map();
  #nextId = 1;
  #unread = Buffer.alloc(0);
  #isClosed = false;

  /** `handlers` has a function for each method that the other side may call. */
  constructor(input, output, handlers) {
    this.#output = output;
    this.#handlers = new Map(Object.entries(handlers));
    input.on("data", (chunk) => this.#read(chunk));
    input.on("close", () => this.#close());
    output.on("error", () => this.#close());
  }

  notify(method, params) {
    this.#send({ method, params });
  }

  /** The answer is null if the request is cancelled through `token`, or the other side leaves. */
  async request(method, params, token) {
    if (this.#isClosed) return null;
    const id = this.#nextId++;
    const answer = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#send({ id, method, params });
    const listener = token?.onCancellationRequested(() => this.notify("$/cancelRequest", { id }));
    const { result, error } = await answer;
    listener?.dispose();
    if (error && !token?.isCancellationRequested) throw new Error(error.message);
    return result ?? null;
  }

  #send(message) {
    if (this.#isClosed) return;
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.#output.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  #read(chunk) {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    for (;;) {
      const headerEnd = this.#unread.indexOf("\r\n\r\n");
      if (headerEnd < 0) return;
      const length = /Content-Length: *(\d+)/i.exec(this.#unread.toString("ascii", 0, headerEnd));
      const start = headerEnd + 4;
      const end = start + Number(length?.[1] ?? 0);
      if (this.#unread.length < end) return;
      const body = this.#unread.toString("utf8", start, end);
      this.#unread = this.#unread.subarray(end);
      if (length) this.#take(JSON.parse(body));
    }
  }

  async #take(message) {
    const { id, method, params } = message;
    const handler = this.#handlers.get(method);
    if (method === undefined) {
      this.#waiting.get(id)?.(message);
      this.#waiting.delete(id);
    } else if (id === undefined) {
      handler?.(params);
    } else if (handler === undefined) {
      this.#send({ id, error: { code: METHOD_NOT_FOUND, message: method } });
    } else {
      try {
        this.#send({ id, result: (await handler(params)) ?? null });
      } catch (error) {
        this.#send({ id, error: { code: INTERNAL_ERROR, message: String(error) } });
      }
    }
  }

  #close() {
    this.#isClosed = true;
    for (const resolve of this.#waiting.values()) resolve({});
    this.#waiting.clear();
  }
}

module.exports = { Connection };
