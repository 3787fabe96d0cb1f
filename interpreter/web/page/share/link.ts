// A program in the fragment of a link: JSON, deflated, in the base64 of URLs.

import { deflate, fromBase64, inflate, toBase64 } from "../core/bytes";
import { LINK_LENGTH, LISTING_BYTES } from "../limits";
import { type Program, fromJson, toJson } from "../storage/listing";

const LIMITS = `A link holds up to ${LISTING_BYTES >> 20} MB, in up to ${LINK_LENGTH.toLocaleString("en")} characters.`;

export async function pack(program: Program): Promise<string> {
  const json = JSON.stringify(toJson(program));
  const base64 = toBase64(await deflate(json));
  if (new Blob([json]).size > LISTING_BYTES || base64.length > LINK_LENGTH) {
    throw new Error(`This program is too large. ${LIMITS}`);
  }
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpackLink(packed: string): Promise<Program> {
  try {
    if (packed.length > LINK_LENGTH) throw new RangeError("too long");
    const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    return fromJson(JSON.parse(new TextDecoder().decode(await inflate(bytes, LISTING_BYTES))));
  } catch (error) {
    const message =
      error instanceof RangeError
        ? `This link is too large to open. ${LIMITS}`
        : "This link is damaged. It may have been cut short on its way, so ask for it again.";
    throw new Error(message, { cause: error });
  }
}

/** A field of the address, without any punctuation from the sentence that the link stood in. */
export function addressField(name: string): string | undefined {
  const value = new URLSearchParams(location.hash.slice(1)).get(name);
  return value === null ? undefined : /^[\w-]*/.exec(value)?.[0];
}
