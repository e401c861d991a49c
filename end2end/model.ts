import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Server } from "./server.js";

/** Restarts the server with named models. A stand-in service gives each one's replies in order, and `reasoning` with each. */
export async function useModels(server: Server, file: string, replies: Record<string, string[]>, reasoning: string): Promise<void> {
  const service = createServer((request, response) => {
    const message = { content: replies[request.url?.split("/")[1] ?? ""].shift(), reasoning };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message }], usage: { prompt_tokens: 1000, completion_tokens: 100 } }));
  });
  await once(service.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(service.address() as AddressInfo).port}`;
  const lines = Object.keys(replies).map((name) => `${name} = "llm:openai/${name},base_url=${url}/${name},price_in=1,price_out=10"`);
  writeFileSync(file, ["[players]", ...lines].join("\n"));
  await server.stop();
  await server.start("--players", file);
}
