// Asks the shell for the interface through which the trash crate recycles, without any code of ours.
// It prints the answer and exits with 0 if the shell has none, as Wine's has not.
#define COBJMACROS
#define INITGUID
#include <windows.h>
#include <shlguid.h>
#include <shobjidl.h>
#include <stdio.h>

int main(void) {
  IShellItem *folder;
  ITransferSource *source;
  CoInitialize(NULL);
  if (FAILED(SHCreateItemFromParsingName(L"C:\\users", NULL, &IID_IShellItem, (void **)&folder))) return 2;
  HRESULT answer = IShellItem_BindToHandler(folder, NULL, &BHID_Transfer, &IID_ITransferSource, (void **)&source);
  printf("BindToHandler(BHID_Transfer) gives %#lx\n", answer);
  return answer != MK_E_NOOBJECT;
}
