// The same upstream, as a legacy server on standard input and output. Its argument is the number of tools.
import { createInterface } from "node:readline";
import { answersOf, type Message } from "./answers.ts";

const replyTo = answersOf("legacy", Number(process.argv[2] ?? 1));

createInterface({ input: process.stdin }).on("line", (line) => {
  const message: Message = JSON.parse(line);
  if (message.id !== undefined) process.stdout.write(`${JSON.stringify(replyTo(message))}\n`);
});
