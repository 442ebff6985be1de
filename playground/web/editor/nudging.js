// A written number, moved by some steps and written the same way. It is worked in whole units, so no digit drifts.

const PARTS = /^(?<whole>[\d_]*)(?:(?<point>[.·])(?<decimals>[\d_]+))?(?<rest>.*)$/s;

export function nudged(text, steps) {
  const { whole, point = ".", decimals = "", rest } = PARTS.exec(text).groups;
  if (!whole && !decimals) return text;
  const [digits, places] = [whole.replaceAll("_", ""), decimals.replaceAll("_", "")];
  const isShare = !rest && places !== "" && Number(digits) === 0;
  const shown = isShare ? Math.max(places.length, 2) : places.length;
  const units = BigInt(digits + places.padEnd(shown, "0"));
  const one = 10n ** BigInt(shown);

  // Large whole numbers move in their third digit. A share stops at 1, and a percentage at 100.
  const step = shown ? 1n : 10n ** BigInt(Math.max(digits.length - 3, 0));
  const most = isShare ? one : rest.trim() === "%" && units <= 100n * one ? 100n * one : null;
  let moved = units + BigInt(steps) * step;
  if (moved < 0n) moved = 0n;
  if (most !== null && moved > most) moved = most;
  if (moved === units) return text;

  const plain = !whole && moved < one ? "" : String(moved / one);
  const grouped = whole.includes("_") ? plain.replace(/\B(?=(\d{3})+$)/g, "_") : plain;
  return grouped + (shown ? point + String(moved % one).padStart(shown, "0") : "") + rest;
}
