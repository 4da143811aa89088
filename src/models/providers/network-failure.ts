import type { CallResult } from '../../core/model.ts';
import { textAt } from './json.ts';

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const BAD_TLS = /CERT|^UNABLE_TO_VERIFY|^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/;

/** What it means when a request to `origin` got no whole response. */
export function networkFailure(error: unknown, origin: string): CallResult {
  const code = textAt(error, 'code') ?? '';
  const cause = textAt(error, 'message') ?? code;
  if (BAD_TLS.test(code) || code === 'UND_ERR_INVALID_ARG') {
    const remedy = "Check the base URL's http or https; name a private authority's certificate in NODE_EXTRA_CA_CERTS.";
    return { kind: 'fatal', message: `Cannot connect to ${origin}. ${remedy} ${cause}` };
  }
  // A host with several addresses gives one error for each.
  const step = textAt(error, 'syscall') ?? textAt(error, 'errors.0.syscall');
  if (NEVER_CONNECTED.test(code) || step === 'connect' || step === 'getaddrinfo') {
    const message = `Cannot reach ${origin} (${cause}). Check the base URL and that the server is up.`;
    return { kind: 'error', retryable: true, mayBeBilled: false, message };
  }
  return { kind: 'error', retryable: true, mayBeBilled: true, message: `The call to ${origin} broke off: ${cause}` };
}
