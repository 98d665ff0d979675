/** The attributes through which the page tells a snapshot what only it can know. They are taken off again. */
export const MARKS = {
  ignored: "data-pawl-ignored",
  status: "data-pawl-status",
  firstLine: "data-pawl-first-line",
  selected: "data-pawl-selected",
  probe: "data-pawl-probe",
} as const;
