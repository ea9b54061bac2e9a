import type { MusicProviderList } from "@mediabus/core/music/answers";
import type { VNode } from "preact";
import { Badge } from "../parts/badge.tsx";
import { Sentence } from "../parts/notice.tsx";

/** The models that a task could use now, the server's own choices first. */
export function usableModels({ providers, candidates }: MusicProviderList): string[] {
  const lacksSetUp = (model: string): boolean =>
    providers.some(({ id, configured }) => !configured && model.startsWith(`${id}/`));
  const known = providers.flatMap(({ id, models }) => models.map((model) => `${id}/${model}`));
  return [...new Set([...candidates, ...known])].filter((model) => !lacksSetUp(model));
}

export function Providers({ providers }: Pick<MusicProviderList, "providers">): VNode {
  return (
    <ul class="providers">
      {providers.map(({ id, configured, needs }) => (
        <li key={id}>
          <strong>{id}</strong>
          {configured ? (
            <Badge tone="ok" label="ready" />
          ) : (
            <Sentence text={asSettings(needs ?? "It is not set up.")} />
          )}
        </li>
      ))}
    </ul>
  );
}

/** Sets the names of variables and config keys apart from the words around them. */
function asSettings(text: string): string {
  return text.includes("`") ? text : text.replace(/\b([A-Z]+(_[A-Z]+)+|[a-z]+(\.\w+){2,})\b/g, "`$1`");
}
