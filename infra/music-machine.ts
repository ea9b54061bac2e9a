const afterStep = "What comes next?";
const submit = "Submit to the next provider";

/**
 * Runs one music task. Only the task's id passes through it: each step reads the row, does what the row calls for and
 * says what comes next, so any step can be retried. If an execution fails or is stopped, the sweeper ends its task.
 */
export function musicMachine(stepFunctionArn: string): object {
  const step = {
    Type: "Task",
    Resource: stepFunctionArn,
    Parameters: { "taskId.$": "$.taskId" },
    // Just over Lambda's own limit, so that a step is never retried while it may still be running.
    TimeoutSeconds: 930,
    Retry: [
      {
        // The step has not run: the account is busy, or the function is waking after idle weeks.
        ErrorEquals: [
          "Lambda.TooManyRequestsException",
          "Lambda.CodeArtifactUserPendingException",
          "Lambda.ResourceNotReadyException",
        ],
        IntervalSeconds: 2,
        BackoffRate: 2,
        MaxDelaySeconds: 30,
        MaxAttempts: 20,
        JitterStrategy: "FULL",
      },
      { ErrorEquals: ["States.ALL"], IntervalSeconds: 1, BackoffRate: 2, MaxAttempts: 6 },
    ],
    Next: afterStep,
  };
  return {
    Comment: "Generates the music of one task. The execution's name is the task's id.",
    StartAt: submit,
    States: {
      [submit]: step,
      [afterStep]: {
        Type: "Choice",
        Choices: [
          { Variable: "$.next", StringEquals: "submit", Next: submit },
          { Variable: "$.next", StringEquals: "poll", Next: "Wait for the provider" },
        ],
        Default: "The task has ended",
      },
      "Wait for the provider": { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "Poll the provider" },
      "Poll the provider": step,
      "The task has ended": { Type: "Succeed" },
    },
  };
}
