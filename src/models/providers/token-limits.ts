/** Below this, a cap that is found by halving leaves no room for an answer. */
const MIN_GUESSED_CAP = 256;

/** Errors that state the context window and the size of the prompt. */
const WINDOW_AND_PROMPT = [
  // OpenAI, vLLM, DeepSeek, OpenRouter
  /maximum context length is (?<window>\d+) tokens.{0,80}?\((?<prompt>\d+) (?:in the messages|in your prompt|of text input)/i,
  // vLLM
  /maximum context length is (?<window>\d+) tokens.{0,80}?(?:request has|prompt contains) (?<prompt>\d+) input tokens/i,
  // SGLang
  /maximum context length of (?<window>\d+) tokens.{0,80}?(?<prompt>\d+) tokens from the input/i,
  // Anthropic, Bedrock
  /exceed context limit: (?<prompt>\d+) \+ \d+ > (?<window>\d+)/i,
  // TGI, Together
  /must be <= (?<window>\d+)\. Given: (?<prompt>\d+) `inputs` tokens/i,
];

/** Errors that do not tell how much room is left: vLLM stops counting at the first token too many; Groq gives no count. */
const UNCOUNTED_PROMPT = /prompt contains (at least \d+ input tokens|\d+ characters)|messages or completion/i;

const NAMES_THE_CAP = /max_?(completion_?|output_?|new_?)?tokens|maximum tokens you requested/i;

/** Errors that state the most that the model can write. */
const LARGEST_CAP = [
  /max_tokens: \d+ > (\d+)/i, // Anthropic
  /model limit of (\d+)/i, // Bedrock
  /supports at most (\d+)/i, // OpenAI
  /range of \w+ (?:is|should be) \[\d+, ?(\d+)\]/i, // DeepSeek, Alibaba
  /(?:less than or equal to|less or equal to|<=|at most|greater than max_model_len=(?:\w+=)?) ?`?(\d+)/i,
];
const GOOGLE_CAP_RANGE = /to (\d+) \(exclusive\)/i;

const PROMPT_TOO_LONG = new RegExp(
  [
    'context_length_exceeded|maximum context length|exceeds? the context (window|length)', // OpenAI, vLLM, Ollama
    '(prompt|input) (is )?too long|too many (input tokens|total text bytes)', // Anthropic, Bedrock, Ollama
    'input token count.{0,40}exceeds the maximum', // Google
    'exceed_context_size|exceeds the available context size|exceed context window', // llama.cpp
    "longer than the (maximum model length|model's context length)", // vLLM, SGLang
    'context[ _](length|window)[ _]exceed|exceeded model token limit|tokens exceed the configured limit', // MiniMax, Moonshot, OpenAI
    'context length of only|maximum prompt length', // LM Studio, xAI
    'too large for model with \\d+ maximum context|`inputs` must have less than', // Mistral, TGI
  ].join('|'),
  'i',
);

/** The largest cap that could work, going by an error: 0 if the prompt itself does not fit, null if it does not say. */
export function roomForOutput(clues: string, cap: number | null): number | null {
  const sizes = WINDOW_AND_PROMPT.map((pattern) => pattern.exec(clues)?.groups).find(Boolean);
  if (sizes) {
    const room = Math.max(0, Number(sizes.window) - Number(sizes.prompt));
    // Some servers keep a token or two for themselves, so the stated room may be what just failed.
    return cap === null || room < cap ? room : halved(cap);
  }
  if (UNCOUNTED_PROMPT.test(clues)) return halved(cap ?? 0);
  return (NAMES_THE_CAP.test(clues) ? largestCap(clues) : null) ?? (PROMPT_TOO_LONG.test(clues) ? 0 : null);
}

function halved(cap: number): number {
  return cap >= 2 * MIN_GUESSED_CAP ? Math.floor(cap / 2) : 0;
}

function largestCap(clues: string): number | null {
  const exclusive = GOOGLE_CAP_RANGE.exec(clues)?.[1];
  if (exclusive) return Number(exclusive) - 1;
  return Number(LARGEST_CAP.map((pattern) => pattern.exec(clues)?.[1]).find(Boolean)) || null;
}
