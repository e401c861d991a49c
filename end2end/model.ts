import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Server } from "./server.js";

/** A model's answers in order, or a way to choose among the legal moves. */
type Replies = string[] | ((legal: string[]) => string | Promise<string>);

/** Restarts the server with named models. A stand-in service gives each one's replies, and `reasoning` with each. */
export async function useModels(server: Server, file: string, models: Record<string, Replies>, reasoning: string): Promise<void> {
  const service = createServer(async (request, response) => {
    const replies = models[request.url?.split("/")[1] ?? ""];
    if (request.method !== "POST" || !replies) return void response.writeHead(404).end();
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    const legal = /Your legal moves: (.*)/.exec(messages[0].content)?.[1].split(", ") ?? [];
    const content = Array.isArray(replies) ? replies.shift() : await replies(legal);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { content, reasoning } }], usage: { prompt_tokens: 1000, completion_tokens: 100 } }));
  });
  await once(service.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(service.address() as AddressInfo).port}`;
  const line = ([name, replies]: [string, Replies]) =>
    `${name} = "llm:openai/${name},base_url=${url}/${name},price_in=1,price_out=10${Array.isArray(replies) ? "" : ",prompt=legal"}"`;
  writeFileSync(file, ["[players]", ...Object.entries(models).map(line)].join("\n"));
  await server.stop();
  await server.start("--players", file);
}
