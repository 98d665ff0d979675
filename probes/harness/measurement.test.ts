import { expect, test } from "vitest";
import { matrixOf } from "./measurement.ts";

test("the matrix draws each arm in its family, by its worst row, and no unmeasured arm as good", () => {
  const arm = (name, status, ...verdicts) => ({
    name,
    status,
    rows: verdicts.map((verdict, at) => ({ name: `row ${at}`, verdict })),
  });
  const arms = [
    arm("a1", "valid", "holds", "unsupported"),
    arm("b1", "valid", "lost", "HOLE", "holds", "not-measured"),
    arm("a2", "valid", "holds", "reconstructed-lossy"),
    arm("b2", "invalid", "not-measured"),
    arm("b3", "unsupported", "unsupported"),
    arm("b4", "valid", "not-measured"),
  ];
  const declared = arms.map(({ name }) => ({ name, family: name[0], premise: "it ran" }));
  const { groups } = matrixOf({ adapter: "mine", arms }, declared);
  expect(groups.map(({ name, tiles }) => [name, ...tiles.map(({ badge }) => `${badge.text} ${badge.tone}`)])).toEqual([
    ["a", "sound good", "reconstructed-lossy open"],
    ["b", "HOLE bad", "invalid bad", "unsupported neutral", "not-measured bad"],
  ]);
  expect(groups[1].tiles[0].detail).toBe("it ran; row 1: HOLE, row 0: lost");
});
