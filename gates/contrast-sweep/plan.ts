import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import { DEFAULT_VIEWPORT, type Config, type Scheme } from "./config.ts";
import { pageName, type Target } from "./site.ts";
import type { Scenes, Step } from "./steps.ts";

/** One page at one size, in one theme and scene. It is swept in each of its schemes, and shards deal these out. */
export interface Stop {
  target: Target;
  viewport: string;
  schemes: Scheme[];
  theme?: string | undefined;
  scene?: { name: string; run: Step } | undefined;
}

/** The `variant` of a key. */
export function variantOf({ viewport, theme, scene }: Stop, scheme: Scheme): string {
  const size = viewport === DEFAULT_VIEWPORT ? undefined : viewport;
  return [scheme, theme && `theme ${theme}`, size, scene && `scene ${scene.name}`].filter(Boolean).join(", ");
}

function checkScenePages(scenes: Scenes, targets: Target[]): void {
  const known = targets.map(({ name }) => name);
  for (const [name, scene] of Object.entries(scenes)) {
    const unknown = "pages" in scene ? scene.pages.find((page) => !known.includes(pageName(page))) : undefined;
    if (unknown !== undefined)
      throw new PawlError(
        "config",
        `the scene "${name}" names ${unknown}, which is not swept; ${suggest(unknown, known)}`,
      );
  }
}

/** Every stop of a run. The plain state of a page comes before its themes and scenes. */
export function stopsOf(targets: Target[], config: Config, scenes: Scenes, isConfigured: boolean): Stop[] {
  if (isConfigured) checkScenePages(scenes, targets);
  const scenesOn = ({ name: page }: Target): Stop["scene"][] =>
    (config.sceneNames ?? []).flatMap((name) => {
      const scene = scenes[name]!;
      if (!("pages" in scene)) return { name, run: scene };
      return scene.pages.map(pageName).includes(page) ? { name, run: scene.run } : [];
    });
  const stops = targets.flatMap((target) =>
    config.viewports.flatMap((viewport) =>
      [undefined, ...Object.keys(config.themes)].flatMap((theme) => {
        const own = theme && config.themes[theme]!.scheme;
        const schemes = config.schemes.filter((scheme) => !own || scheme === own);
        return [undefined, ...scenesOn(target)].map((scene) => ({ target, viewport, schemes, theme, scene }));
      }),
    ),
  );
  return stops.filter(({ schemes }) => schemes.length > 0);
}
