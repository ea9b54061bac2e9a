// The same API as `minimax`, with a subscriber's OAuth token for a key.
export { provider } from "./minimax.ts";
