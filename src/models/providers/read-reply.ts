import type { FinishReason } from 'ai';
import type { CallResult, Reply } from '../../core/model.ts';
import { complaintOf } from './complaint.ts';
import type { HttpResponse } from './exchange.ts';
import { at, countAt, textAt } from './json.ts';
import type { Protocol } from './protocol.ts';

/** What the SDK read from a response. */
export interface Content {
  text: string;
  reasoningText: string | undefined;
  finishReason: FinishReason;
  rawFinishReason: string | undefined;
}

// Stop reasons that the SDK does not know in every format.
const CUT_OFF = /^(length|max_tokens|model_length|model_context_window_exceeded)$/i;
const FILTERED = /^(refusal|sensitive|language|content_filter.*)$/i;
const SERVER_GAVE_UP = /^(error|abort|network_error|insufficient_system_resource)$/i;
const UNEXPLAINED = /^(|other|finish_reason_unspecified)$/i;

/** What a response of status 2xx holds. `content` is null when the SDK could not read it. */
export function readReply(response: HttpResponse, content: Content | null, protocol: Protocol): CallResult {
  const { json } = response;
  const error = at(json, 'error') || at(json, 'choices.0.error');
  const finish = content && finishOf(content);
  if (error || !content || !finish) {
    const code = countAt(error, 'code') ?? 500;
    const message = `HTTP ${response.status} without a usable reply: ${complaintOf(response).message}`;
    return { kind: 'error', retryable: ![400, 401, 402, 403, 404].includes(code), mayBeBilled: true, message };
  }
  return {
    kind: 'reply',
    reply: {
      text: content.text,
      reasoning: content.reasoningText || null,
      finish,
      usage: protocol.usage(json),
      servedModel: textAt(json, 'model') ?? textAt(json, 'modelVersion'),
    },
  };
}

/** Null when the server, not the model, ended the reply. */
function finishOf({ text, finishReason, rawFinishReason = '' }: Content): Reply['finish'] | null {
  if (finishReason === 'content-filter' || FILTERED.test(rawFinishReason)) return 'refused';
  if (finishReason === 'length' || CUT_OFF.test(rawFinishReason)) return 'truncated';
  if (SERVER_GAVE_UP.test(rawFinishReason) || (text === '' && UNEXPLAINED.test(rawFinishReason))) return null;
  return 'complete';
}
