export type FailureReason =
  | 'wrong'
  | 'error'
  | 'timeout'
  | 'resource_limit'
  | 'no_code'
  | 'truncated'
  | 'refused'
  | 'context_limit'
  | 'rule_violation';

export type UngradedReason = 'provider_error' | 'infrastructure' | 'budget' | 'cancelled';

/** What a grader makes of one execution of an answer. */
export type Judgement = (
  | { outcome: 'passed'; reason: null }
  | { outcome: 'failed'; reason: FailureReason }
  | { outcome: 'ungraded'; reason: UngradedReason }
) & {
  /** One line for a person. It may quote the model, so it is text and nothing more. */
  detail: string;
  /** The class names of the first exception, from its own type up to `BaseException`. */
  exception: string[] | null;
};
