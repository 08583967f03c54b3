import { CopyButton } from "../../components/CopyButton.jsx";
import { formatInteger } from "../../lib/format.js";
import { formatFragment, LINK_LESSON_PREFIX } from "../../state/urlFragment.js";
import { DraftOmission } from "./omissions.jsx";

/** @import { UserLesson, UserLessons } from "../lessons/userLessons.js" */

/** Mail clients wrap or truncate a link longer than about this many characters. */
const MAX_EMAIL_LINK_LENGTH = 2_000;

/** @param {{label: string, buttonLabel: string, link: string}} props */
export const LinkField = ({ label, buttonLabel, link }) => (
  <div class="share-line">
    <label class="share-field">
      {label}
      <input type="text" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
    </label>
    <CopyButton label={buttonLabel} text={link} />
    {link.length > MAX_EMAIL_LINK_LENGTH && (
      <p class="error-message" role="note">
        This link has {formatInteger(link.length)} characters, and e-mail may break one of more than about{" "}
        {formatInteger(MAX_EMAIL_LINK_LENGTH)}. Put it on a course page, or send a file.
      </p>
    )}
  </div>
);

/** @type {Record<UserLesson["origin"], (title: string) => string>} */
const LINK_LABELS = {
  draft: (title) => `Link that carries the lesson “${title}”, from your draft`,
  file: (title) => `Link that carries the lesson “${title}”, from your file`,
  link: (title) => `Link that carries the lesson “${title}”, as you received it`,
};

/** @param {{baseUrl: string, userLessons: UserLessons}} props `baseUrl` is the URL that readers load the page from */
export const LessonLinks = ({ baseUrl, userLessons }) => (
  <>
    {userLessons.lessons.map(({ origin, title, packed }) =>
      packed ? (
        <LinkField
          key={origin}
          label={LINK_LABELS[origin](title)}
          buttonLabel="Copy the lesson’s link"
          link={baseUrl + formatFragment(undefined, { lesson: LINK_LESSON_PREFIX + packed })}
        />
      ) : (
        <p key={origin}>The lesson “{title}” is too large for a link. Send its file, or publish it.</p>
      ),
    )}
    <DraftOmission userLessons={userLessons} target="link" />
  </>
);
