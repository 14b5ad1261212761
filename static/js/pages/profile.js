import { byId } from "../dom.js";
import { attempt } from "../forms.js";
import { links, nextPage } from "../links.js";
import { api, currentUser } from "../session.js";
import { drawTop, show } from "./frame.js";
import { phoneForm, waysToSignIn } from "./phone.js";

const [name, email] = [byId("name", HTMLInputElement), byId("email", HTMLInputElement)];

async function save() {
  await api("/auth/profile", { body: { displayName: name.value, email: email.value } });
  location.replace(nextPage() ?? links.lobby());
}

drawTop();
byId("form").addEventListener("submit", attempt(byId("problem"), save));

void show(byId("status"), async () => {
  const [user, ways] = await Promise.all([currentUser(), waysToSignIn()]);
  if (!user) return void location.replace(links.home(nextPage()));
  name.value = user.displayName ?? "";
  email.value = user.email ?? "";
  byId("form").hidden = false;
  if (!user.profileComplete) return void name.focus();

  drawTop(user);
  byId("heading").textContent = "Your profile";
  byId("save").textContent = "Save";
  byId("keep").append(phoneForm({ adding: true, primary: false }));
  byId("keep").hidden = !(user.guest && ways.phone);
});
