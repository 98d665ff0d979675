import { allArgs, arg, exactText, flattened, functions, list, MERGED, run, VALUE } from "./kit.ts";
import { entriesOf, store } from "./members.ts";
import { ABSENT, Activity, cellOf, DATA, type Call, type Cell, type Machine, type Value } from "./model.ts";

/** What a built-in method does, given its receivers and what they hold. */
type Method = (call: Call, self: Cell, items: Cell) => Cell | Value;

function visit(call: Call, self: Cell, items: Cell): Cell {
  return run(call, arg(call, 0), [items, DATA, self]);
}

function recased(change: (text: string) => string): Method {
  return ({ m }, self) => self.map((value) => (value.kind === "text" ? m.text(change(value.text)) : DATA));
}

/** The activity of an event that code dispatches. */
function eventOf(m: Machine, type: string): Activity {
  return m.once(eventOf, type, () => new Activity());
}

/** Registers a handler for an event. */
export function listen(call: Call, type: Cell, handler: Cell): Value {
  if (call.frame.depth > 0) return DATA;
  const heard = new Activity();
  const callee = handler.map((value) =>
    value.kind === "object" || value.kind === "instance" ? call.m.member(value, "handleEvent") : value,
  );
  call.m.listeners.push({ call, type, handler: callee });
  run({ ...call, from: heard }, callee);
  eventOf(call.m, "\0all").link(heard, call.site);
  type.each((name) => {
    const text = exactText(name);
    eventOf(call.m, text ?? "\0unnamed").link(heard, call.site);
    // What a request or a reader does when it ends belongs to whatever started it.
    if (text === undefined || /^(?:load|loadend|error|open|success|abort|readystatechange)$/.test(text))
      call.from.link(heard, call.site);
  });
  return DATA;
}

const dispatch: Method = (call) => {
  call.from.link(eventOf(call.m, "\0unnamed"), call.site);
  call.m.get(arg(call, 0), "type").each((name) => {
    const type = exactText(name);
    call.from.link(eventOf(call.m, type ?? "\0all"), call.site);
    if (/^(?:submit|click|change|input)$/.test(type ?? ""))
      call.from.open({ kind: "dom", detail: `a ${type} event, which an element's handler may take` }, call.site);
  });
  return DATA;
};

/** A method that makes its object fire some events. Listeners are not told apart by their object. */
export function fires(...events: string[]): (call: Call) => Value {
  return (call) => {
    for (const name of events) call.from.link(eventOf(call.m, name), call.site);
    return DATA;
  };
}

/** A method that does to an element what a person would. */
function gesture(event: string): Method {
  return (call, target) => {
    call.from.whenReached(() => call.m.gestures.push({ call, event, target: target.wake() }));
    return DATA;
  };
}

const plain: Method = () => DATA;

const callsBack: Method = (call) => {
  run(call, functions(allArgs(call)));
  return DATA;
};

const DOM =
  "preventDefault stopPropagation stopImmediatePropagation persist composedPath getModifierState isDefaultPrevented select scroll scrollTo scrollBy scrollIntoView getBoundingClientRect getClientRects querySelector querySelectorAll getElementById getElementsByTagName getElementsByClassName elementFromPoint elementsFromPoint closest matches contains getAttribute setAttribute hasAttribute removeAttribute toggleAttribute appendChild removeChild replaceChild replaceChildren insertBefore prepend before after remove replaceWith cloneNode toggle item setProperty getPropertyValue removeProperty setPointerCapture releasePointerCapture hasPointerCapture setSelectionRange setRangeText getSelection getRangeAt removeAllRanges addRange createRange selectNodeContents collapse load animate requestFullscreen exitFullscreen showModal showPicker close reset checkValidity reportValidity setCustomValidity getData setData setDragImage getAsFile drawImage fillRect clearRect fillText measureText getImageData putImageData beginPath closePath moveTo lineTo arc stroke restore scale rotate translate toDataURL getTracks getAudioTracks stop json text blob arrayBuffer formData clone getReader read releaseLock append getAll createTextNode createDocumentFragment execCommand hasFocus removeEventListener removeListener off throwIfAborted next decode createTreeWalker nextNode splitText setStart setEnd setStartBefore setStartAfter setEndBefore setEndAfter selectNode insertNode deleteContents extractContents cloneContents cloneRange surroundContents intersectsNode compareDocumentPosition compareBoundaryPoints isEqualNode isSameNode hasChildNodes getRootNode getElementsByName getAttributeNames setAttributeNS createElementNS createComment insertAdjacentElement insertAdjacentHTML insertAdjacentText attachShadow getAnimations scrollIntoViewIfNeeded showPopover hidePopover togglePopover requestPictureInPicture exitPictureInPicture requestPointerLock exitPointerLock canPlayType getVideoTracks getBBox getScreenCTM clearData webkitGetAsEntry namedItem isPropagationStopped stepUp stepDown getAsFileSystemHandle checkVisibility";
const LANGUAGE =
  "toString valueOf hasOwnProperty toJSON toFixed toPrecision toLocaleString toLocaleDateString toLocaleTimeString toISOString toDateString toTimeString toUTCString charAt charCodeAt codePointAt startsWith endsWith includes indexOf lastIndexOf localeCompare match matchAll normalize padStart padEnd repeat search split substring substr trim trimStart trimEnd toLocaleLowerCase toLocaleUpperCase trimLeft trimRight isWellFormed toWellFormed toExponential isPrototypeOf join test exec has delete clear";
const DATE_PART = /^[gs]et(?:UTC)?(?:FullYear|Month|Date|Day|Hours|Minutes|Seconds|Milliseconds|Time|TimezoneOffset)$/;

const GROUPS: [string, Method][] = [
  [`${DOM} ${LANGUAGE}`, plain],
  ["replace replaceAll toBlob getAsString", callsBack],
  ["toUpperCase", recased((text) => text.toUpperCase())],
  ["toLowerCase", recased((text) => text.toLowerCase())],
  ["addListener", (call) => listen(call, cellOf(call.m.text("media")), functions(allArgs(call)))],
  ["on", (call) => listen(call, arg(call, 0), functions(allArgs(call)))],
  ["addEventListener", (call) => listen(call, arg(call, 0), arg(call, 1))],
  ...["abort", "play", "pause", "cancel"].map((name): [string, Method] => [name, fires(name)]),
  ...["focus", "blur", "click"].map((name): [string, Method] => [name, gesture(name)]),
  ["requestSubmit", gesture("submit")],
  ["getContext", () => VALUE],
  ["dispatchEvent", dispatch],
  ["forEach some every findIndex findLastIndex", (call, self, items) => (visit(call, self, items), DATA)],
  ["find findLast", (call, self, items) => (visit(call, self, items), items)],
  ["filter", (call, self, items) => (visit(call, self, items), list(call, items))],
  ["map", (call, self, items) => list(call, visit(call, self, items))],
  ["flatMap", (call, self, items) => list(call, flattened(call.m, visit(call, self, items)))],
  ["sort toSorted", (call, _, items) => (run(call, arg(call, 0), [items, items]), list(call, items))],
  ["slice reverse toReversed values keys", (call, _, items) => list(call, items)],
  ["flat concat with toSpliced", (call, _, items) => list(call, flattened(call.m, cellOf(items, allArgs(call))))],
  ["entries", (call, _, items) => entriesOf(call, items)],
  ["at pop shift get deref", (_call, _self, items) => cellOf(items, ABSENT)],
  [
    "push unshift add set splice fill",
    (call, self) => {
      if (call.frame.depth === 0)
        store(
          call.m,
          self,
          undefined,
          allArgs(call).map((value) => (value.kind === "text" ? DATA : value)),
        );
      return self;
    },
  ],
  [
    "reduce reduceRight",
    (call, _, items) => {
      const total = cellOf(call.args[1] ?? items);
      return total.from(run(call, arg(call, 0), [total, items]));
    },
  ],
];

let methods: Map<string, Method> | undefined;

/** The method that the language or the DOM has under a name. None of them writes. */
export function builtinMethod(name: string): Method | undefined {
  methods ??= new Map(GROUPS.flatMap(([names, method]) => names.split(" ").map((each) => [each, method] as const)));
  return methods.get(name) ?? (DATE_PART.test(name) ? plain : undefined);
}

/** `Object.assign`, and `cloneElement` too. */
export function merge(call: Call): Cell {
  if (call.frame.depth === 0) store(call.m, arg(call, 0), MERGED, allArgs({ ...call, args: call.args.slice(1) }));
  return arg(call, 0);
}
