import { InputError } from "./connection.js";
import { queueCall } from "./queue.js";

/**
 * Return the text of `file`. Python decodes it, so that the page and the command accept the same encodings.
 * @param {File} file
 * @param {number} maxBytes A larger file is rejected with an `InputError`.
 * @returns {Promise<string>}
 */
export async function readFileText(file, maxBytes) {
  if (file.size > maxBytes)
    throw new InputError(`The file is larger than the limit of ${maxBytes / 1e6} MB.`);
  const dataUrl = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new InputError("This is not a file that can be read."));
    reader.readAsDataURL(file);
  });
  return queueCall("tables.decode_file", { base64: dataUrl.split(";base64,")[1] ?? "" });
}
