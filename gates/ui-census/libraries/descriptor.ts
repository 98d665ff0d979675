import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { decode } from "../../../src/text.ts";

// Field numbers in descriptor.proto and google/api/http.proto.
const FILE = { service: 6 };
const SERVICE = { name: 1, method: 2 };
const METHOD = { name: 1, options: 4 };
const OPTIONS = { idempotency: 34, http: 72_295_728 };
const HTTP = { get: 2, post: 4 };
const NO_SIDE_EFFECTS = 1;

/** The values of one field of a message. A number is given as one byte. */
function field(message: Uint8Array | undefined, wanted: number): Uint8Array[] {
  const reader = new BinaryReader(message ?? new Uint8Array());
  const found: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number !== wanted) reader.skip(type, number);
    else found.push(type === WireType.Varint ? Uint8Array.of(reader.uint32()) : reader.bytes());
  }
  return found;
}

function isRead(method: Uint8Array): boolean {
  const [options] = field(method, METHOD.options);
  const [rule] = field(options, OPTIONS.http);
  if (field(options, OPTIONS.idempotency)[0]?.[0] === NO_SIDE_EFFECTS || field(rule, HTTP.get).length > 0) return true;
  // Google's API standard reserves this verb for a read whose request is too long for a URL.
  return field(rule, HTTP.post).some((path) => decode(path).endsWith(":batchGet"));
}

/** A service's name, and the methods that its descriptor declares to be reads. A damaged one declares none. */
export function readsOf(base64: string, index: number): { name: string; reads: string[] } {
  try {
    const service = field(Buffer.from(base64, "base64"), FILE.service)[index]!;
    const names = field(service, SERVICE.method)
      .filter(isRead)
      .map((method) => decode(field(method, METHOD.name)[0]!));
    return {
      name: decode(field(service, SERVICE.name)[0]!),
      reads: names.map((name) => name.charAt(0).toLowerCase() + name.slice(1)),
    };
  } catch {
    return { name: "*", reads: [] };
  }
}
