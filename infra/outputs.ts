type Text = $util.Output<string>;

/** What the SSM parameter holds. Released clients read it. */
export interface Coordinates {
  inboxBucket: Text;
  resultsBucket: Text;
  busName: Text;
  apiFunction: Text;
  tasksTable: Text;
  messagesTable: Text;
  stateMachineArn: Text;
  region: Text;
  /** Only with the option `http`. It has no slash at its end. */
  httpUrl?: Text;
}

export interface Outputs extends Coordinates {
  /** What to give `--stage` and `connect({ stage })`. */
  stage: string;
  alarmTopicArn: Text;
  dashboard: Text;
  /** IAM policies, for services that cannot be linked. */
  uploaderPolicy: Text;
  subscriberPolicy: Text;
}
