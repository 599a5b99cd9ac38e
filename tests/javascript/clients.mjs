// Somebody's agents, on five JavaScript libraries. The argument names the one to run.
import { z } from "zod";

const question = "What does a ticket cost?";
const about = { name: "ticket_price", description: "Look a price up." };
const passenger = z.object({ passenger: z.string() });
const price = z.object({ crowns: z.number() });
const lookUp = async () => "14 crowns";

async function vercel(isStreamed) {
  const { generateText, streamText, stepCountIs, tool } = await import("ai");
  const { openai } = await import("@ai-sdk/openai");
  const tools = { ticket_price: tool({ ...about, inputSchema: passenger, execute: lookUp }) };
  const options = { model: openai("gpt-4o"), prompt: question, tools, stopWhen: stepCountIs(4) };
  return (await (isStreamed ? streamText : generateText)(options)).text;
}

const programs = {
  vercel: () => vercel(false),
  vercel_streamed: () => vercel(true),

  async langchain() {
    const { createAgent, tool } = await import("langchain");
    const tools = [tool(lookUp, { ...about, schema: passenger })];
    const agent = createAgent({ model: "openai:gpt-4o", tools });
    return (await agent.invoke({ messages: question })).messages.at(-1).text;
  },

  async openai() {
    const { default: OpenAI } = await import("openai");
    const definition = { ...about, parameters: z.toJSONSchema(passenger), function: lookUp };
    const tools = [{ type: "function", function: definition }];
    const messages = [{ role: "user", content: question }];
    const options = { model: "gpt-4o", messages, tools, stream: true };
    return new OpenAI().chat.completions.runTools(options).finalContent();
  },

  async anthropic() {
    const { default: Anthropic } = await import("@anthropic-ai/sdk");
    const { betaZodTool } = await import("@anthropic-ai/sdk/helpers/beta/zod");
    const tools = [betaZodTool({ ...about, inputSchema: passenger, run: lookUp })];
    const messages = [{ role: "user", content: question }];
    const options = { model: "claude-sonnet-4-5", max_tokens: 99, messages, tools, stream: true };
    return (await new Anthropic().beta.messages.toolRunner(options)).content[0].text;
  },

  async agents() {
    const { Agent, run, tool } = await import("@openai/agents");
    const tools = [tool({ ...about, parameters: passenger, execute: lookUp })];
    return (await run(new Agent({ name: "Clerk", tools }), question)).finalOutput;
  },

  async langchain_structured() {
    const { ChatOpenAI } = await import("@langchain/openai");
    const model = new ChatOpenAI({ model: "gpt-4o", useResponsesApi: true, streaming: true });
    let last;
    for await (last of await model.withStructuredOutput(price).stream(question));
    return `It is ${last.crowns}.`;
  },
};

console.log(await programs[process.argv[2]]());
