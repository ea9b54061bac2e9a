import type { ComponentChildren, VNode } from "preact";
import { hrefOf } from "../address.ts";
import { hasStatus } from "../api/request.ts";
import type { Loaded } from "../hooks/use-loaded.ts";
import { type IconName, Tile } from "./icon.tsx";
import { messageOf, Notice, Sentence } from "./notice.tsx";
import { Title } from "./title.tsx";

interface BlankProps {
  icon: IconName;
  title: string;
  /** It is all that the view has, so its title is the view's. */
  isWholeView?: boolean;
  children: ComponentChildren;
}

/** Stands where there is nothing to show, and says why. */
export function Blank({ icon, title, isWholeView, children }: BlankProps): VNode {
  return (
    <div class="card blank">
      <Tile name={icon} />
      {isWholeView ? <Title text={title} /> : <h2>{title}</h2>}
      {children}
    </div>
  );
}

export function NotFound({ title, children }: Pick<BlankProps, "title" | "children">): VNode {
  return (
    <Blank icon="info" title={title} isWholeView>
      <p>{children}</p>
      <a class="button" href={hrefOf({ view: "history" })}>
        See the history
      </a>
    </Blank>
  );
}

interface OnceLoadedProps<Value> {
  loaded: Loaded<Value>;
  /** Such as "message", where the view shows that one thing. */
  noun?: string;
  isWholeView?: boolean;
  children(value: Value): ComponentChildren;
}

/** Shows a value, or else that it is on its way, or why it cannot be had. */
export function OnceLoaded<Value>({ loaded, noun, isWholeView, children }: OnceLoadedProps<Value>): VNode {
  const { value, error, reload } = loaded;
  if (value !== undefined) {
    return (
      <>
        {Boolean(error) && (
          <Notice tone="partial" role="status">
            <p>{messageOf(error)} This page keeps trying.</p>
          </Notice>
        )}
        {children(value)}
      </>
    );
  }
  if (noun && hasStatus(error, 404)) {
    return <NotFound title={`There is no such ${noun}`}>It was erased, has expired, or is another tenant's.</NotFound>;
  }
  if (error) {
    return (
      <Blank icon="alert" title="This could not be loaded" isWholeView={isWholeView ?? Boolean(noun)}>
        <div role="alert">
          <Sentence text={messageOf(error)} />
        </div>
        <button type="button" class="button" onClick={reload}>
          Try again
        </button>
      </Blank>
    );
  }
  return (
    <div class="card skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}
