// A script inside a link. It stands after the #, which a browser never sends to the host.

export const MOST_BYTES = 1_000_000;

export async function packed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The checksum of zlib's format makes a link that was cut short or mistyped fail, and not give other numbers. */
export async function unpacked(code) {
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_BYTES) output.error(new RangeError());
      else output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limited);
    return await new Response(stream).text();
  } catch {
    const isLarge = size > MOST_BYTES;
    throw new Error(
      isLarge ? "The script in this link is too large to open." : "This link is damaged or was cut short.",
    );
  }
}
