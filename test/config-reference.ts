// Turns the JSON Schema of pawl.json into docs/config.md.

const HEAD = `# Settings

Every key of \`pawl.json\`, which may hold comments and trailing commas. An unknown key is an error. In a path, \`[]\` is each
item of a list and \`NAME\` is a key of your choosing. This page is generated from the schemas by \`make docs\`, and
\`pawl schema\` prints the same for an editor.
`;

const choicesOf = (schema) => (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(choicesOf) ?? [schema];
const unique = (items) => [...new Set(items)];

function typesOf(schema) {
  if ("const" in schema || schema.enum)
    return (schema.enum ?? [schema.const]).map((each) => `\`${JSON.stringify(each)}\``);
  if (schema.type !== "array") return [schema.type ?? []].flat();
  const items = unique(choicesOf(schema.items ?? {}).flatMap(typesOf));
  return [items.length > 0 ? `list of ${items.join(", ")}` : "list"];
}

/** The named members at or below a schema, through its lists and records. */
function membersOf(schema, path) {
  return choicesOf(schema).flatMap(({ properties = {}, required = [], items, additionalProperties: rest }) => [
    ...Object.entries(properties).map(([name, inner]) => [`${path}.${name}`, inner, required.includes(name)]),
    ...(items ? membersOf(items, `${path}[]`) : []),
    ...(typeof rest === "object" ? membersOf(rest, `${path}.NAME`) : []),
  ]);
}

/** Each setting below a schema, once for each path. */
export function settingsOf(schema, path = "") {
  const rows = membersOf(schema, path).flatMap(([inner, member, isRequired]) => {
    const choices = [member, ...choicesOf(member)];
    const fallback = choices.find((each) => "default" in each)?.default;
    const isEmpty = fallback === undefined || (typeof fallback === "object" && Object.keys(fallback).length === 0);
    const row = {
      path: inner.slice(1),
      type: unique(choicesOf(member).flatMap(typesOf)).join(" or ") || "any",
      usual: isEmpty ? "" : `\`${JSON.stringify(fallback)}\``,
      isRequired,
      meaning: choices.find((each) => each.description)?.description,
    };
    return [row, ...settingsOf(member, inner)];
  });
  return rows.filter((row, at) => rows.findIndex((other) => other.path === row.path) === at);
}

/** The page. */
export function referenceOf(schema) {
  const sections = Object.entries(schema.properties).flatMap(([name, section]) => {
    const rows = settingsOf(section).map(({ path, type, usual, isRequired, meaning = "" }) =>
      [`\`${path}\``, type, isRequired ? "required" : usual, meaning].map((cell) => cell.replaceAll("|", "\\|")),
    );
    const table = [
      "| Setting | Type | Default | Meaning |",
      "|---|---|---|---|",
      ...rows.map((row) => `| ${row.join(" | ")} |`),
    ];
    return name === "$schema" ? [] : [`## ${name}\n\n${rows.length > 0 ? table.join("\n") : "It has no settings."}\n`];
  });
  return [HEAD, ...sections].join("\n");
}
