/** The bytes of a `data:` URI. `fetch` would read one too, but most Content Security Policies forbid that. */
export function readDataUri(uri: string): Uint8Array<ArrayBuffer> {
  const comma = uri.indexOf(',');
  let text = uri.slice(comma + 1).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (/;\s*base64\s*$/i.test(uri.slice(0, comma))) text = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
