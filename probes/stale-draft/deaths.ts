import { dying, judging, TEAR, type Arm } from "../harness/arm.ts";
import { mustBe } from "../harness/verdicts.ts";
import { drafted, DRAFTED, sceneOf, TARGET, type Relay } from "./scene.ts";

const ONCE = [`${TARGET}: ${DRAFTED}`];

function armOf(hasPosted: boolean, relay: Relay): Arm {
  const build = dying(async (stage) => {
    const scene = sceneOf(stage, relay);
    await drafted(stage, scene);
    const desk = scene.through((forge) => ({
      async post(post) {
        if (hasPosted) await forge.post(post);
        stage.prove(scene.posts().length === Number(hasPosted), "the death came at that side of the post");
        return stage.die();
      },
    }));
    await desk.send(scene.id);
    stage.prove(false, "the process died while it was sending");
  });
  const judge = judging(
    async (stage) => {
      const scene = sceneOf(stage, relay);
      stage.after({ reported: (await scene.desk.show(scene.id)).state });
      return scene;
    },
    async ({ desk, id, posts }, stage) => {
      stage.after({ "another reply": (await desk.send(id)).outcome, "posted before settling": posts() });
      await desk.settle(id, hasPosted ? "sent" : "not-sent");
      const racing = await Promise.all([desk.send(id), desk.send(id)]);
      stage.after({ "two replies at once": racing.map(({ outcome }) => outcome).toSorted(), posted: posts() });
    },
  );
  return {
    name: hasPosted ? "death-after-post" : "death-before-post",
    family: "Unknown outcomes",
    premise: `the intent is recorded, the forge has ${hasPosted ? "the post" : "nothing"}, and the log's tail is torn`,
    phases: [build, TEAR, judge],
    rows: {
      reported: mustBe("unknown"),
      "another reply": mustBe("refused"),
      "posted before settling": mustBe(hasPosted ? ONCE : []),
      "two replies at once": mustBe([hasPosted ? "refused" : "posted", "refused"]),
      posted: mustBe(ONCE),
    },
  };
}

/** A death on either side of the post. */
export function deathArms(relay: Relay): Arm[] {
  return [armOf(false, relay), armOf(true, relay)];
}
