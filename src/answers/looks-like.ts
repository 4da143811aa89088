const STATEMENTS = [
  /^(return|raise|yield|assert|del|import|global|nonlocal)\s+\S|^(return|pass|break|continue|raise)\s*(#|$)/,
  /^from [\w.]+ import |^@\w|^(async )?def \w+\s*\(|^class \w+\s*[(:]/,
  /^(if|elif|for|while|with|except)\b.*(:|[(,\\])\s*(#.*)?$|^(else|try|finally)\s*:/,
  /^[A-Za-z_(*]([\w.*()]|, ?|\[[^\]]*\])*(: ?[\w.[\], |]+)?\s*([-+*/%@&|^]|\/\/|\*\*)?=(?!=)/,
  /^(?!(array|tensor|torch\.Size)\()[A-Za-z_][\w.]*(\[[^\]]*\][\w.]*)?\(/,
];
const KEYWORD = /^(if|elif|else|for|while|with|try|except|finally|def|class|async|await|match|case|not|lambda)\b/;
const PROSE = /^([-*] |\d+\. |\*\*|`|<|[\w'’]+[,:]? [A-Za-z`]|\w+[:.!]\s*$)/;

/** A line's start tells enough, and bounds the work. */
const startOf = (line: string): string => line.slice(0, 200);

export function looksLikeStatement(line: string): boolean {
  const start = startOf(line.trim());
  return STATEMENTS.some((pattern) => pattern.test(start));
}

/** Markup, a label, or two words side by side, at the margin. No statement starts so without a keyword. */
export function looksLikeProse(line: string): boolean {
  return PROSE.test(startOf(line)) && !KEYWORD.test(line) && !looksLikeStatement(line);
}
