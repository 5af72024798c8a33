/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cached: number;
}

/** What one model has used. `input` does not include `cached`. */
export interface Tokens {
  /** Missing if the CLI does not say. */
  model?: string;
  input: number;
  output: number;
  cached: number;
}

const AMOUNT = String.raw`\s*\$?(\d+(?:\.\d+)?|\.\d+)\s*`;
const ENTRY = new RegExp(`^\\s*([^=\\s]+)\\s*=${AMOUNT}[/:]${AMOUNT}(?:[/:]${AMOUNT})?$`);

/** Reads `MODEL=INPUT/OUTPUT`, or the same with `/CACHED`. Null for anything else. */
export function parsePrice(entry: string): [model: string, price: Price] | null {
  const [, model, input, output, cached = input] = ENTRY.exec(entry) ?? [];
  return model ? [model.toLowerCase(), { input: Number(input), output: Number(output), cached: Number(cached) }] : null;
}

/** The price under the first of these names that has one. */
export function priceFor(entries: string[], names: string[]): Price | undefined {
  const prices = new Map(entries.map(parsePrice).filter((parsed) => parsed !== null));
  return names.map((name) => prices.get(name.toLowerCase())).find(Boolean);
}

/** `names` are those to try for a model that has no price of its own. Null if nothing has a price. */
export function estimate(parts: Tokens[], entries: string[], names: string[]): number | null {
  const costs = parts.flatMap(({ model = '', input, output, cached }) => {
    const price = priceFor(entries, [model, ...names]);
    return price ? (input * price.input + output * price.output + cached * price.cached) / 1e6 : [];
  });
  return costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null;
}
