/** The SDK waits for ever by default, and a hung call would outlast a lease. */
export const clientOptions = {
  maxAttempts: 5,
  requestHandler: { connectionTimeout: 3_000, socketTimeout: 15_000 },
};
