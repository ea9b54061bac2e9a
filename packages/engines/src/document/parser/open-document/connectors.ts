import type { Connector } from "../connectors.ts";
import type { XmlElement } from "../package/element.ts";
import type { Styles } from "./styles.ts";

export function connectorsOn(page: XmlElement, styles: Styles): Connector[] {
  return page
    .findAll("connector")
    .filter((connector) => connector.get("display") !== "none")
    .map((connector) => {
      // Only its name tells a marker's form, and that of an imported one says nothing.
      const points = (end: string): boolean =>
        !/^$|circle|square|diamond|oval/i.test(styles.property("graphic", connector.get("style-name"), end) ?? "");
      const [from, to] = [connector.get("start-shape"), connector.get("end-shape")];
      return { from, to, pointsBack: points("marker-start"), pointsOn: points("marker-end") };
    });
}
