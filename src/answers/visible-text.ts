const TAGS = ['think', 'thinking', 'reasoning', 'thought'];

/**
 * A reply without the reasoning that some models write into it. Reasoning starts the reply, or starts in the chat
 * template and shows only its closing tag. Reasoning that is never closed leaves nothing.
 */
export function visibleText(reply: string): string {
  let text = reply;
  for (const tag of TAGS) {
    const closing = `</${tag}>`;
    if (text.trimStart().startsWith(`<${tag}>`)) {
      const end = text.indexOf(closing);
      text = end < 0 ? '' : text.slice(end + closing.length);
    }
    // Code may name the tag in a string, but never ends a line with it.
    const last = [...text.matchAll(new RegExp(`${closing}(?=[ \\t]*(\\r?\\n|\`\`\`|$))`, 'g'))].at(-1);
    if (last) text = text.slice(last.index + closing.length);
  }
  return text;
}
