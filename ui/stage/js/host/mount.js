// Puts the parts together, once a visit. They outlive Streamlit's pages, and the server too.

import { progress } from "../controls/lesson.js";
import { Notice } from "../controls/notice.js";
import { draft } from "../controls/table.js";
import { Stage } from "../stage.js";
import { Channel } from "./channel.js";
import { Line } from "./line.js";
import { Navigation } from "./navigation.js";
import { keepStored, kept } from "./storage.js";

/**
 * @param {URL} here the stage's script, which lies one folder under the app's root
 * @param {Promise<unknown>} libraries
 */
export function start(here, libraries) {
  Object.assign(progress, kept?.progress);
  Object.assign(draft, kept?.draft);
  const channel = new Channel();
  const line = new Line(new URL("line", here), channel, kept?.line);
  const navigation = new Navigation(new URL("..", here), line, channel);
  const stage = new Stage(line, channel);
  const notice = new Notice();
  line.changed = () => {
    notice.show(line.refusal || line.reply?.notice, line.reply?.revision);
    if (!line.reply) return;
    stage.update();
    navigation.follow(line.reply);
  };
  addEventListener("separatrix-present", line.changed);
  keepStored((isLeaving) => line.reply && { line: line.toKeep(isLeaving), progress, draft });
  return {
    /** Each of Streamlit's reruns ends here. @param {Component} component */
    hear(component) {
      if (!notice.element.isConnected) component.parentElement.append(notice.element);
      const state = channel.hear(component);
      navigation.hear(state);
      line.hear(state);
      // Once the new page's own parts are there.
      setTimeout(() => stage.enlarger.follow(), 300);
    },
    /** @param {Component} component */
    async fill({ data: { name }, parentElement }) {
      if (name !== "sidebar") await libraries;
      stage.fill(name, parentElement);
    },
  };
}
