export { type StoreContractOptions, testStoreContract } from './store-contract.ts';
