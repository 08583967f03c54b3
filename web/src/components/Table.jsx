/** @import { ComponentChildren } from "preact" */

/**
 * Renders a table in which the first cell of each of `rows` is the row header.
 * @param {{caption?: ComponentChildren, headers: string[], rows: ComponentChildren[][]}} props
 */
export const Table = ({ caption, headers, rows }) => (
  <table>
    {caption && <caption>{caption}</caption>}
    <thead>
      <tr>
        {headers.map((heading, column) => (
          <th key={column} scope="col">
            {heading}
          </th>
        ))}
      </tr>
    </thead>
    <tbody translate={false}>
      {rows.map(([heading, ...cells], row) => (
        <tr key={row}>
          <th scope="row">{heading}</th>
          {cells.map((cell, column) => (
            <td key={column}>{cell}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);
