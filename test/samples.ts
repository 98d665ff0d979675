const range = (count) => Array.from({ length: count }, (_, at) => at);

/** Top-level statements, one a line, whose words depend on the seed. */
export const statements = (count, seed, from = 0) =>
  range(count)
    .map((at) => `${seed}Log("${seed} step", ${from + at});\n`)
    .join("");

/** The body of a function of that complexity, whose words depend on the seed. */
export const branches = (complexity, seed) =>
  range(complexity - 1)
    .map((at) => `  if (input.${seed}${at}) ${seed}Handle(${at});\n`)
    .join("");

/** A function declaration of that complexity. */
export const complex = (name, complexity, seed = name) => `function ${name}(input) {\n${branches(complexity, seed)}}\n`;

/** repolint's config with these rules. */
export const withRules = (rules, rest = {}) => ({ "pawl.json": { repolint: { ...rest, rules } } });
