import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { seatsUnder } from "@mediabus/core/queue/seats";
import { clientOptions } from "../aws/client-options.ts";

let seats: Promise<number> | undefined;

/** How many callers may wait at once, by the account's quota. If that cannot be read, any number may. */
export function seatCount(): Promise<number> {
  seats ??= new LambdaClient(clientOptions).send(new GetAccountSettingsCommand()).then(
    ({ AccountLimit }) => seatsUnder(AccountLimit?.UnreservedConcurrentExecutions ?? Infinity),
    () => {
      seats = undefined;
      return Infinity;
    },
  );
  return seats;
}
