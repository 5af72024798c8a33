import type { ReactNode } from 'react';
import { splitAtCode } from '@shared/text';

/** A sentence whose code spans are set as code. All else in it is plain text. */
export const WithCode = ({ children }: { children: string }): ReactNode =>
  splitAtCode(children).map(({ text, code }, index) =>
    code === undefined ? (
      text
    ) : (
      <code key={index} className="font-mono">
        {code}
      </code>
    ),
  );
