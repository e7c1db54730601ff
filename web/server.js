// Requests to the server, and the token that they may need.

const RETRY_MS = 1000;

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @type {(name: string) => Promise<string>} */
export async function pageFile(name) {
  const response = await fetch(`inspector/page/${name}`);
  if (!response.ok) {
    throw new Error(`${name} could not be loaded`);
  }
  return response.text();
}

export class Server {
  /**
   * @param {string} token may be empty
   * @param {(refusal: string) => Promise<string>} askForToken
   * @param {(trouble: string) => void} report is given "" when the trouble is over
   */
  constructor(token, askForToken, report) {
    this.token = token;
    this.askForToken = askForToken;
    this.report = report;
    /** @type {Promise<string> | null} */
    this.asking = null;
    this.troubledRoute = '';
  }

  /**
   * The body of a route's answer. After a failure, reports it, waits a moment and gives null.
   * @param {string} route
   * @param {Record<string, string | number>} values
   */
  async get(route, values = {}) {
    const query = Object.entries(values).map(([name, value]) => `${name}=${value}`).join('&');
    try {
      const response = await fetch(`inspector/${route}?${query}`, {
        headers: this.token ? {Authorization: `Bearer ${encodeURIComponent(this.token)}`} : {},
      });
      if (response.ok) {
        if (this.troubledRoute === route) {
          this.report('');
        }
        return await response.arrayBuffer();
      }
      if (response.status === 401) {
        await this.signIn(await response.text());
        return null;
      }
      this.report(await response.text());
    } catch (failure) {
      this.report('The server is not answering. Trying again…');
    }
    this.troubledRoute = route;
    await sleep(RETRY_MS);
    return null;
  }

  /**
   * Requests that are refused together share one question.
   * @param {string} refusal
   */
  async signIn(refusal) {
    this.asking = this.asking || this.askForToken(this.token ? refusal : '');
    this.token = await this.asking;
    this.asking = null;
  }
}
