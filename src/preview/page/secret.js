// The secret that lets this page edit. It goes only to a server that shows that it knows it already,
// since another program may have the port while kf is being restarted.

import { post } from "./server.js";

/** @import { Challenge } from "./protocol.js" */

/** kf keeps the secret for its next run only while a page goes on asking for proofs. */
const RENEWAL_MILLISECONDS = 60_000;

let isProven = false;

/** @returns {string} */
function secret() {
  return location.hash.slice(1);
}

/** @returns {Record<string, string>} The headers of an edit. */
export function secretHeaders() {
  return isProven ? { "x-kf-secret": secret() } : {};
}

export function forgetProof() {
  isProven = false;
}

/** @returns {Promise<boolean>} Whether the server knows this page's secret. It fails if there is no server. */
export async function checkProof() {
  if (secret() === "") return false;
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret()), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  /** @type {Challenge} */
  const challenge = { nonce: crypto.randomUUID() };
  const response = await post("/proof", challenge);
  isProven = await crypto.subtle.verify("HMAC", key, await response.arrayBuffer(), encoder.encode(challenge.nonce));
  return isProven;
}

/** @returns {Promise<boolean>} Whether the server's own code may run here, where it could read the secret. */
export async function mayReload() {
  return secret() === "" || checkProof();
}

function renew() {
  checkProof().catch(forgetProof);
}

setInterval(renew, RENEWAL_MILLISECONDS);
addEventListener("hashchange", renew);
