const TOKEN = /\\.|"""|'''|["'#\n]|^(?:async[ \t]+)?(?:def|class)[ \t]+(\p{XID_Start}\p{XID_Continue}*)/gmsu;

/** The top-level functions and classes of Python source whose names do not start with `_`. */
export function publicNames(source: string): string[] {
  const names = new Set<string>();
  // What opened the string or comment that we are in. An example inside one defines nothing.
  let opener: string | null = null;
  for (const [token, name] of source.matchAll(TOKEN)) {
    if (opener) {
      const endsLine = opener.length === 1 && (token === '\n' || (opener === '#' && token === '\\\n'));
      if (endsLine || (opener !== '#' && token.startsWith(opener))) opener = null;
    } else if (name) names.add(name);
    else if (/^["'#]/.test(token)) opener = token;
  }
  return [...names];
}
