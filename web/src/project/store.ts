// Projects in IndexedDB. Every write names the revision that it replaces, so two tabs cannot undo each other.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { newId, type Project } from "./project";

/** Raised only together with a migration for the projects already stored. */
export const FORMAT = 1;

export interface Stored {
  format: number;
  project: Project;
  revision: string;
  modified: number;
  deleted: boolean;
}

interface Schema extends DBSchema {
  projects: { key: string; value: Stored };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    opened = undefined;
  };
  try {
    opened ??= openDB<Schema>("quintain", 1, {
      upgrade: (db) => db.createObjectStore("projects"),
      terminated: forget,
    });
    return await opened;
  } catch (error) {
    forget();
    throw error;
  }
}

export const load = async (id: string): Promise<Stored | undefined> => (await database()).get("projects", id);

/** The latest first. */
export async function list(): Promise<Stored[]> {
  return (await (await database()).getAll("projects")).sort((a, b) => b.modified - a.modified);
}

/** Gives the new revision, or null, with nothing written, if the stored one is not `base`. */
export async function save(project: Project, base: string | undefined): Promise<string | null> {
  const { store, done } = (await database()).transaction("projects", "readwrite", { durability: "strict" });
  const write = async (): Promise<string | null> => {
    const old = await store.get(project.id);
    if (old && old.revision !== base) return null;
    const revision = newId();
    await store.put({ format: FORMAT, project, revision, modified: Date.now(), deleted: false }, project.id);
    return revision;
  };
  return (await Promise.all([write(), done]))[0];
}

export async function markDeleted(id: string, deleted: boolean): Promise<void> {
  const { store, done } = (await database()).transaction("projects", "readwrite");
  const old = await store.get(id);
  await Promise.all([old && store.put({ ...old, deleted }, id), done]);
}

export const erase = async (id: string): Promise<void> => (await database()).delete("projects", id);
